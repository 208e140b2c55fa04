"""Writes the same made-up content in each document format."""

import csv
import html
import io
import warnings
import zipfile

from phrasemover.readers import read_document

W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
R = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
EDINET_HEADER = ["要素ID", "項目名", "コンテキストID", "相対年度", "連結・個別", "単位", "値"]


def read_saved(folder, data, name="file"):
    """The document in a file. Its warnings are in the document, and are not issued."""
    (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    with warnings.catch_warnings(action="ignore"):
        document = read_document(folder / name)
    for block in document.blocks:
        assert document.text[block.start : block.end] == block.text
        for cell in block.row.cells if block.row else ():
            assert block.text[cell.start : cell.end] == cell.text
    return document


def texts(document):
    return [block.text for block in document.blocks if block.kind != "furniture"]


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return data.getvalue()


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{html.escape(text)}</w:t></w:r>"


def word_file(body, relations="", strict=False, **parts):
    """From the XML inside the body, and inside parts such as `styles` or `footnotes`."""
    main, related = (W, R)
    if strict:
        main = "http://purl.oclc.org/ooxml/wordprocessingml/main"
        related = "http://purl.oclc.org/ooxml/officeDocument/relationships"
    spaces = f'xmlns:w="{main}" xmlns:r="{related}" xmlns:m="urn:math" xmlns:x="urn:unknown"'
    files = {"word/document.xml": f"<w:document {spaces}><w:body>{body}</w:body></w:document>"}
    for name, content in parts.items():
        files[f"word/{name}.xml"] = f"<w:{name} {spaces}>{content}</w:{name}>"
        relations += f'<Relationship Id="{name}" Type="{related}/{name}" Target="{name}.xml"/>'
    return zipped(
        files | {"word/_rels/document.xml.rels": f"<Relationships>{relations}</Relationships>"}
    )


def edinet_csv(rows):
    csv.writer(text := io.StringIO(), delimiter="\t", quoting=csv.QUOTE_ALL).writerows(
        [EDINET_HEADER, *rows]
    )
    return text.getvalue().encode("utf-16")


# Content is a list of (kind, text): "heading", "paragraph", "item", "aside", or "table" with rows.


def as_html(content):
    tags = {"heading": "<h2>%s</h2>", "paragraph": "<p>%s</p>", "item": "<ul><li>%s</ul>"}
    tags["aside"] = "<footer><small>%s</small></footer>"
    return "".join(
        "<table><tr><td>" + "<tr><td>".join("<td>".join(row) for row in text) + "</table>"
        if kind == "table"
        else tags[kind] % text
        for kind, text in content
    )


def as_markdown(content):
    marks = {"heading": "## ", "paragraph": "", "item": "- ", "aside": "> "}
    return "\n\n".join(
        "\n".join(f"| {' | '.join(row)} |" for row in [text[0], ["-"] * len(text[0]), *text[1:]])
        if kind == "table"
        else marks[kind] + text
        for kind, text in content
    )


def as_text(content):
    return "\n\n".join(
        "\n".join(row[0].ljust(24) + "".join(cell.rjust(14) for cell in row[1:]) for row in text)
        if kind == "table"
        else text
        for kind, text in content
    )


def as_word(content):
    wrappers = {"heading": '<w:p><w:pPr><w:outlineLvl w:val="0"/></w:pPr>%s</w:p>'}
    wrappers |= {"item": "<w:p><x:new>%s</x:new></w:p>", "paragraph": "<w:p>%s</w:p>"}
    wrappers["aside"] = "<w:p><w:pict><w:txbxContent><w:p>%s</w:p></w:txbxContent></w:pict></w:p>"

    def table(rows):
        cells = ("".join(f"<w:tc><w:p>{run(cell)}</w:p></w:tc>" for cell in row) for row in rows)
        return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"

    return word_file(
        "".join(table(t) if k == "table" else wrappers[k] % run(t) for k, t in content)
    )


def as_xbrl(content):
    blocks = (f"<c:ATextBlock>{html.escape(as_html([part]))}</c:ATextBlock>" for part in content)
    return f'<xbrl xmlns:c="urn:c">{"".join(blocks)}</xbrl>'


def as_edinet_zip(content):
    return zipped({"XBRL/PublicDoc/0101010_honbun_ixbrl.htm": as_html(content)})


def as_edinet_csv(content):
    rows = []
    for kind, text in content:
        if kind != "table":
            rows.append(["jpcrp_cor:ATextBlock", "記載", "FilingDateInstant", "", "", "－", text])
            continue
        for label, *values in text[1:]:
            cells = (pair for pair in zip(text[0][1:], values, strict=True) if pair[1])
            rows += [["jppfs_cor:A", label, "Year", year, "", "円", value] for year, value in cells]
    return edinet_csv(rows)


def as_submission(content, write=as_html):
    return f"<SEC-DOCUMENT>\n<DOCUMENT>\n<TYPE>10-K\n<TEXT>\n{write(content)}\n</TEXT>\n</DOCUMENT>"


WRITERS = {
    "a.html": as_html,
    "a.md": as_markdown,
    "a.txt": as_text,
    "a.docx": as_word,
    "a.xbrl": as_xbrl,
    "a.zip": as_edinet_zip,
    "a.csv": as_edinet_csv,
    "new.txt": as_submission,
    "old.txt": lambda content: as_submission(content, as_text),
}
