//! Where generated HTML can stand in a chapter's Markdown.

use super::directive::Found;

/// Markdown only passes HTML through whole if it starts a line and a blank one follows. The new
/// lines stay in whichever lists, quotes, definitions and footnotes the last line of `before` is in.
pub(super) fn set_apart(html: &str, before: &str) -> String {
    let mut rest = before.rsplit('\n').next().unwrap_or_default();
    let mut margin = String::new();
    loop {
        let after_number = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let bullets: &[char] = if after_number == rest {
            &['-', '+', '*', ':']
        } else {
            &['.', ')']
        };
        let item = after_number.strip_prefix(bullets);
        if let Some(item) = item.filter(|item| item.starts_with([' ', '\t'])) {
            margin += &" ".repeat(rest.len() - item.len());
            rest = item;
        } else if let Some(note) = after_footnote_label(rest) {
            margin += "    ";
            rest = note;
        } else if rest.starts_with([' ', '\t', '>']) {
            margin += &rest[..1];
            rest = &rest[1..];
        } else {
            let gap = format!("\n{margin}\n{margin}");
            return format!("{}{html}{gap}", if rest.is_empty() { "" } else { &gap });
        }
    }
}

fn after_footnote_label(line: &str) -> Option<&str> {
    let (_, after) = line.strip_prefix("[^")?.split_once(']')?;
    Some(after.strip_prefix(':')?.trim_start())
}

/// Where the line with the chapter's title ends, if only directives come before it; else 0.
pub(super) fn title_end(text: &str, found: &[Found]) -> usize {
    let mut start = 0;
    for Found { span, .. } in found {
        if !text[start..span.start].trim().is_empty() {
            break;
        }
        start = span.end;
    }
    let title = text[start..].trim_start();
    let end = title
        .find('\n')
        .filter(|_| title.starts_with('#'))
        .map(|length| text.len() - title.len() + length + 1);
    end.unwrap_or(0)
}
