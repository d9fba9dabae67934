"""XML, HTML and Markdown, as plain text with a paragraph on each line."""

# Each names a function from pieces of a document to `Extracted` pieces. It is imported when met.
EXTRACTORS = {
    "xml": "postagger.text.markup.xml:extract",
    "html": "postagger.text.markup.html:extract",
    "markdown": "postagger.text.markup.markdown:extract",
}
SUFFIXES = {
    ".xml": "xml",
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".md", ".markdown"), "markdown"),
}
