//! The manual page of each finding.

use crdmatrix_diagnostics::FindingKind;

/// One section per finding, with the finding's name as its heading and a one-line first paragraph.
const PAGES: &str = include_str!("../commands/explain.md");

/// Returns the page of `kind` as Markdown, without its heading.
pub fn get_page(kind: FindingKind) -> &'static str {
    let page = PAGES.split_once(&format!("## {}\n", kind.name())).map_or("", |(_, rest)| rest);
    page.split("\n## ").next().unwrap_or_default().trim()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn findings_and_pages_match_one_to_one() {
        assert!(FindingKind::ALL.iter().all(|&kind| get_page(kind).lines().count() > 3));
        assert_eq!(PAGES.lines().filter(|line| line.starts_with("## ")).count(), FindingKind::ALL.len());
    }
}
