// Large enough to be compiled in parts, with comdats, virtual calls, constructors and exceptions across them.
#include <iostream>
#include <map>
#include <regex>
#include <string>

static const std::regex WORD("[a-z]+");
static thread_local int failures;

int main() {
  std::string text = "the cat and the hat and the bat";
  std::map<std::string, int> counts;
  for (std::sregex_iterator word(text.begin(), text.end(), WORD), end; word != end; ++word)
    counts[word->str()]++;
  for (auto &[word, count] : counts)
    std::cout << word << count << ' ';
  for (const char *pattern : {"(a", "[b", "c", "d{2,1}"}) {
    try {
      std::regex tried(pattern);
    } catch (const std::regex_error &) {
      failures++;
    }
  }
  std::cout << failures;
}
