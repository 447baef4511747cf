//! What editors and shells do to a text file, and files that are not text.

use crate::{SAMPLES, refusal, respelled};

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    for sample in SAMPLES {
        assert_eq!(respelled(format!("\u{feff}{}", sample.replace('\n', "\r\n"))), respelled(sample));
    }
}

#[test]
fn line_breaks_and_indentation_change_nothing() {
    for sample in SAMPLES {
        let lines: Vec<_> = sample.lines().filter(|line| !line.starts_with(';')).map(str::trim).collect();
        for joint in ["\n", "\n\t", " /* between */ "] {
            assert_eq!(respelled(lines.join(joint)), respelled(sample));
        }
    }
}

#[test]
fn columns_count_characters() {
    for (text, place) in
        [("@g = global ?", (1, 13)), ("\u{feff}@g = global ?", (1, 13)), ("; a\r\n\r\n@\"é\" = global ?\r\n", (3, 15))]
    {
        let error = refusal(text);
        assert_eq!((error.line, error.column), place, "{text:?}");
    }
}

#[test]
fn utf16_is_named_with_or_without_its_mark() {
    for text in ["\u{feff}@g = global i8 0", "@g = global i8 0"] {
        for encode in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<u8> = text.encode_utf16().flat_map(encode).collect();
            assert!(refusal(bytes).message.contains("UTF-16"));
        }
    }
}

#[test]
fn other_kinds_of_file_are_named() {
    for (bytes, kind) in [(b"BC\xC0\xDE", "bitcode"), (b"\x7FELF", "object file"), (b"\x1F\x8B\x08\0", "compressed")] {
        assert!(refusal(bytes).message.contains(kind));
    }
}

#[test]
fn strings_and_comments_need_not_be_utf8() {
    assert_eq!(respelled(b"; \xFF\n@s = global [1 x i8] c\"\xFE\""), "@s = global [1 x i8] c\"\\FE\"\n");
}

#[test]
fn a_message_holds_neither_control_characters_nor_a_whole_long_token() {
    assert!(refusal("@g = global \x1b").message.contains("\\u{1b}"));
    assert!(refusal(format!("@g = global {}", "x".repeat(100_000))).message.len() < 300);
}
