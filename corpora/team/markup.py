"""Markdown as HTML that is safe to put in a page."""

from markdown_it import MarkdownIt


def render_markdown(text: str) -> str:
    """Raw HTML comes out as text. Headings move one level down, below the page's own."""
    markdown = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    tokens = markdown.parse(text)
    for token in tokens:
        token.attrs.pop("style", None)  # a column's alignment, which the content security policy would block
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + 1, 6)}"
    return markdown.renderer.render(tokens, markdown.options, {})
