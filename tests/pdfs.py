"""Small PDF files for the tests."""

import io

from reportlab.pdfgen.canvas import Canvas

from phrasemover.readers.pdf.pages import pdf_document


def painted(*pages, **options):
    """A PDF from a function for each page, which draws on a reportlab canvas."""
    canvas = Canvas(data := io.BytesIO(), invariant=True, **options)
    for paint in pages:
        paint(canvas)
        canvas.showPage()
    canvas.save()
    return data.getvalue()


def drawn(*pages, **options):
    """A PDF from the (x, y, text) of each page."""
    painters = [lambda c, page=page: [c.drawString(*line) for line in page] for page in pages]
    return painted(*painters, **options)


def written(content, page="", catalog="", more=()):
    """A one-page PDF from its source. The objects in `more` are numbered from 6."""
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1/MediaBox[0 0 595 842]>>",
        "<</Type/Page/Parent 2 0 R/Contents 4 0 R"
        f"/Resources<</Font<</F 5 0 R/G 6 0 R>>/Properties<</L 6 0 R>>>>{page}>>",
        stream(content),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        *more,
    ]
    numbered = "".join(f"{n} 0 obj\n{item}\nendobj\n" for n, item in enumerate(objects, 1))
    return f"%PDF-1.7\n{numbered}trailer<</Root 1 0 R>>\n%%EOF".encode("latin-1")


def stream(content, entries=""):
    return f"<<{entries}/Length {len(content)}>>\nstream\n{content}\nendstream"


def read(data):
    document = pdf_document(data, "a.pdf")
    assert all(document.text[block.start : block.end] == block.text for block in document.blocks)
    return document


def body(document):
    return [block for block in document.blocks if block.kind != "furniture"]


def texts(document):
    return [block.text for block in body(document)]
