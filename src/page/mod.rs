//! A graph as one HTML page that needs no other file and no network.

use std::io::{self, Write};

const BEFORE_GRAPH: &str = concat!(
    include_str!("page.html"),
    "<style>\n",
    include_str!("page.css"),
    "</style>\n",
    r#"<script type="application/json" id="graph">"#,
);

const AFTER_GRAPH: &str = concat!(
    "</script>\n<script>\n/* dagre, https://github.com/dagrejs/dagre\n\n",
    include_str!("dagre/LICENSE"),
    "*/\n",
    include_str!("dagre/dagre.min.js"),
    "</script>\n<script type=\"module\">\n",
    include_str!("graph.js"),
    include_str!("canvas.js"),
    include_str!("details.js"),
    include_str!("main.js"),
    "</script>\n",
);

/// Writes a page on which to search and explore a graph, which is given in the JSON form of `surmise graph`.
pub fn write_page(json: &[u8], out: &mut impl Write) -> io::Result<()> {
    out.write_all(BEFORE_GRAPH.as_bytes())?;
    // JSON has `<` only within strings. Escaped, it can neither end the element nor start a comment.
    for (index, piece) in json.split(|&byte| byte == b'<').enumerate() {
        if index > 0 {
            out.write_all(br"\u003c")?;
        }
        out.write_all(piece)?;
    }
    out.write_all(AFTER_GRAPH.as_bytes())
}
