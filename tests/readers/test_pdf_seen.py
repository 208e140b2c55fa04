"""What a person sees in a PDF is its text, and what is left out is named."""

import contextlib
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from pdfs import drawn, painted, read, stream, texts, written
from PIL import Image
from reportlab.lib.utils import ImageReader

from phrasemover import Mover, diff, limits
from phrasemover.errors import PhrasemoverError, PhrasemoverWarning
from phrasemover.readers import read_document

pytestmark = pytest.mark.filterwarnings("ignore:a.pdf")  # The tests read `Document.warnings`.

SALES = "BT/F 12 Tf 72 800 Td(Sales rose.)Tj ET "
SECRET = "BT/F 12 Tf 72 600 Td(Costs fell.)Tj ET "
RENT = "BT/F 12 Tf 72 700 Td(The rent is $5,000 a month.)Tj ET "
PAGE = [(50, 700, "Sales rose in every region.")]


@pytest.mark.parametrize(
    "data",
    [
        written(f"{SALES} 1 g {SECRET}"),
        written(f"{SALES} 0.99 g {SECRET}"),
        written(f"{SALES} 3 Tr {SECRET}"),
        written(f"{SALES} 0 0 50 50 re W n {SECRET}"),
        written(f"{SALES} 1 0 0 1 900 0 cm {SECRET}"),
        written(f"{SALES} {SECRET} 60 590 100 30 re f"),
        written(f"{SALES} 0 0 1 rg 60 590 100 30 re f {SECRET}"),
        written(f"{SALES} 1 g BT/F 12 Tf 72 800 Td(Costs fell.)Tj ET"),
        written(f"1 g BT/F 12 Tf 75 801 Td(Costs fell.)Tj ET 0 g {SALES}"),
        written(SALES + SECRET, "/CropBox[0 700 595 842]"),
        written(f"{SALES} 1 g {SECRET}", "/Rotate 90"),
        written(SALES, "/Annots[<</Subtype/FreeText/F 2/Rect[9 9 99 29]/Contents(Costs fell.)>>]"),
        written(
            f"{SALES}/OC/L BDC {SECRET} EMC",
            catalog="/OCProperties<</OCGs[6 0 R]/D<</OFF[6 0 R]>>>>",
            more=["<</Type/OCG/Name(x)>>"],
        ),
    ],
    ids=range(13),
)
def test_text_that_cannot_be_seen_is_left_out_and_named(data):
    document = read(data)
    assert document.text == "Sales rose."
    (warning,) = document.warnings
    assert warning.startswith("page 1 has text that cannot be seen")


@pytest.mark.parametrize(
    "ground",
    ["60 590 100 30 re f 1 g", "0.9 g", "0 .5 0 rg 60 590 100 30 re f 1 0 0 rg", "1 Tr"],
    ids=["white on black", "pale", "red on green", "outlined"],
)
def test_unusual_text_that_can_be_seen(ground):
    document = read(written(f"{SALES} {ground} {SECRET}"))
    assert (texts(document), document.warnings) == (["Sales rose.", "Costs fell."], ())


@pytest.mark.parametrize("hidden", ["1", "000", ","])
def test_white_characters_inside_a_figure(hidden):
    document = read(written(f"BT/F 10 Tf 72 700 Td(Pay $50)Tj 1 g({hidden})Tj 0 g( now.)Tj ET"))
    assert (document.text.replace(" |", ""), len(document.warnings)) == ("Pay $50 now.", 1)


def test_a_figure_that_is_painted_over_and_typed_anew():
    correction = "1 g 131.5 697 38.5 13 re f 0 g BT/F 12 Tf 132 700 Td($9,000)Tj ET"
    document = read(written(RENT + correction))
    assert (document.text, len(document.warnings)) == ("The rent is $9,000 a month.", 1)


def test_a_job_line_that_is_cropped_from_every_page_is_furniture():
    pages = [[(50, 830, "Job 17 proof"), (50, 700, f"{name} rose.")] for name in "ABC"]
    document = read(drawn(*pages, cropBox=(0, 0, 595, 800)))
    assert (texts(document), document.warnings) == (["A rose.", "B rose.", "C rose."], ())


def scan(canvas):
    speckled = np.random.default_rng(0).integers(0, 256, (200, 150), np.uint8)
    canvas.drawImage(ImageReader(Image.fromarray(speckled)), 0, 0, 595, 842)


@pytest.mark.parametrize("under_the_picture", [False, True])
def test_recognised_text_is_the_text_of_a_scan(under_the_picture):
    def paint(canvas):
        if not under_the_picture:
            scan(canvas)
        canvas.drawString(72, 700, "Sales rose.", mode=0 if under_the_picture else 3)
        if under_the_picture:
            scan(canvas)

    document = read(painted(paint))
    assert (document.text, document.warnings) == ("Sales rose.", ())


def test_a_scan_with_a_stamped_line_is_named(tmp_path):
    def stamped(canvas):
        scan(canvas)
        canvas.drawString(72, 800, "Envelope 1234")

    (tmp_path / "a.pdf").write_bytes(painted(lambda c: c.drawString(*PAGE[0]), stamped))
    with pytest.warns(PhrasemoverWarning, match=r"a\.pdf: page 2 has pictures \(scans"):
        read_document(tmp_path / "a.pdf")


@pytest.mark.parametrize(
    ("data", "warning"),
    [
        (drawn(PAGE, [], [], [(50, 700, "Costs fell.")], []), "pages 2-3, 5 have no text"),
        (written(f"{RENT} 72 690 m 220 720 l S"), "page 1 has pictures"),
        (written(RENT, "/Annots[<</Subtype/Text/Rect[9 9 29 29]/Contents(No)>>]"), "comments"),
        (
            written(
                f"{RENT} BT/G 12 Tf 72 600 Td(a)Tj ET",
                more=[
                    "<</Type/Font/Subtype/Type3/FontBBox[0 0 1 1]/FontMatrix[1 0 0 1 0 0]"
                    "/FirstChar 97/LastChar 97/Widths[1]/CharProcs<</g7 7 0 R>>"
                    "/Encoding<</Differences[97/g7]>>>>",
                    stream("1 0 0 0 1 1 d1 0 0 1 1 re f"),
                ],
            ),
            "page 1 has characters that the font does not name",
        ),
    ],
    ids=range(4),
)
def test_what_is_not_read_is_named(data, warning):
    assert warning in " ".join(read(data).warnings)


def annotated(annotation, *more, content=RENT):
    form = "/AcroForm<</Fields[6 0 R]/DA(/F 12 Tf 0 g)/DR<</Font<</F 5 0 R>>>>>>"
    return written(content, "/Annots[6 0 R]", form * ("Widget" in annotation), [annotation, *more])


def appearance(text):
    entries = "/Subtype/Form/BBox[0 0 80 18]/Resources<</Font<</F 5 0 R>>>>"
    return stream(f"BT/F 12 Tf 2 6 Td({text})Tj ET", entries)


BLANK = "BT/F 12 Tf 72 700 Td(The rent is)Tj 148 0 Td(a month.)Tj ET"
FIELD = "<</Subtype/Widget/T(rent)/Rect[136 696 216 714]"


@pytest.mark.parametrize(
    ("field", "shown", "value"),
    [
        ("/FT/Tx/V(9,000)", None, "9,000"),
        ("/FT/Tx/V(9000)/AP<</N 7 0 R>>", "$9,000.00", "$9,000.00"),
        ("/FT/Tx/V(9,000)/AP<</N 7 0 R>>", "5,000", "5,000 9,000"),
        ("/FT/Tx/V<FEFF4E5D53435186>", None, "九千円"),
        ("/FT/Ch/Ff 131072/V(h)/Opt[[(l)(low)][(h)(high)]]", None, "high"),
    ],
    ids=["no appearance", "formatted", "stale appearance", "Japanese", "choice"],
)
def test_a_field_is_read_in_its_sentence(field, shown, value):
    document = read(annotated(f"{FIELD}{field}>>", appearance(shown), content=BLANK))
    assert texts(document) == [f"The rent is {value} a month."]


@pytest.mark.parametrize("ticked", [False, True])
@pytest.mark.parametrize("kind", ["field", "radio button", "shape", "font"])
def test_ticks(kind, ticked):
    def paint(canvas):
        canvas.drawString(90, 700, "Pets are allowed.")
        if kind == "field":
            canvas.acroForm.checkbox(x=72, y=698, size=12, checked=ticked)
        elif kind == "radio button":
            canvas.acroForm.radio(x=72, y=698, size=12, selected=ticked, name="a", value="yes")
            canvas.acroForm.radio(x=72, y=98, size=12, selected=not ticked, name="a", value="no")
        else:
            canvas.rect(72, 699, 10, 10)
            canvas.lines([(73, 704, 76, 700), (76, 700, 81, 708)] if ticked else [])

    data = painted(paint)
    if kind == "font":
        content = f"BT/G 12 Tf 72 700 Td({'¨ý'[ticked]})Tj/F 12 Tf( Pets are allowed.)Tj ET"
        font = "<</Type/Font/Subtype/TrueType/BaseFont/Wingdings/Encoding/WinAnsiEncoding>>"
        data = written(content, more=[font])
    document = read(data)
    assert (texts(document)[0], document.warnings) == (f"{'☐☒'[ticked]} Pets are allowed.", ())


@pytest.mark.parametrize(
    ("annotation", "text"),
    [
        ("/FreeText/Rect[72 400 300 420]/Contents(No pets.)", "No pets."),
        ("/Stamp/Rect[72 400 152 418]/AP<</N 7 0 R>>", "VOID"),
        ("/Stamp/Rect[72 696 152 714]/AP<</N 7 0 R>>", "VOID"),
        ("/Stamp/Rect[72 400 152 418]/Name/Expired", "Expired"),
        ("/Link/Rect[131 696 170 712]/A<</S/URI/URI(a.html)>>", "Link: $5,000 → a.html"),
        ("/Link/Rect[9 9 29 29]/A<</S/URI/URI(a.html)>>", "Link: → a.html"),
    ],
    ids=["note", "stamp", "stamp across the text", "named stamp", "link", "link without words"],
)
def test_notes_stamps_and_links(annotation, text):
    document = read(annotated(f"<</Subtype{annotation}>>", appearance("VOID")))
    assert texts(document) == ["The rent is $5,000 a month.", text]


@pytest.mark.parametrize(
    ("data", "struck"),
    [
        (written(f"{RENT} 132 704 m 169 704 l S"), True),
        (written(f"{RENT} 132 703.5 37 .6 re f"), True),
        (annotated("<</Subtype/StrikeOut/Rect[131 696 170 712]>>"), True),
        (written(f"{RENT} 132 698.5 m 169 698.5 l S"), False),
        (written(f"{RENT} 0 704 m 595 704 l S"), False),
    ],
    ids=["line", "bar", "annotation", "underline", "grid line"],
)
def test_struck_text(data, struck):
    figure = "[struck out: $5,000]" if struck else "$5,000"
    assert read(data).text == f"The rent is {figure} a month."


def test_a_strike_over_two_lines_is_one():
    lines = (
        "BT/F 12 Tf 72 700 Td(The tenant must keep the roof and)Tj 0 -14 Td(the walls dry.)Tj ET"
    )
    document = read(written(f"{lines} 232 704 m 256 704 l 72 690 m 119 690 l S"))
    assert document.text == "The tenant must keep the roof [struck out: and the walls] dry."


@pytest.mark.parametrize(
    ("mark", "rise", "text"), [(1, 4, "250¹"), (2, -2, "250₂"), ("th", 4, "250th")]
)
def test_raised_and_lowered_characters(mark, rise, text):
    content = f"BT/F 12 Tf 72 700 Td(It is 250)Tj/F 7 Tf {rise} Ts({mark})Tj/F 12 Tf 0 Ts(.)Tj ET"
    assert read(written(content)).text == f"It is {text}."


WORDS = ["tenant", "landlord", "repairs", "insures", "roof", "garden", "boiler", "paints", "door"]


def lease(values):
    """A page with the values in a heading, prose, a table, a field, a note and the margins."""

    def paint(canvas):
        canvas.drawString(72, 740, "The {} {} the {} within {} days.".format(*values[:4]))
        for x, y, text in [(72, 700, "Duty"), (250, 700, "Buyer"), (350, 700, "Seller")]:
            canvas.drawString(x, y, text)
        for x, y, text in [(72, 685, values[4]), (250, 685, values[5]), (350, 685, values[6])]:
            canvas.drawString(x, y, text)
        canvas.drawString(72, 600, "The deposit is")
        canvas.acroForm.textfield(value=values[7], x=155, y=595, width=70, height=18)
        canvas.freeTextAnnotation(f"Mind the {values[8]}.", "/Helv 12 Tf", (72, 500, 300, 520))
        canvas.setFont("Helvetica", 6)
        canvas.drawString(72, 20, f"Excludes the {values[9]}")
        canvas.setFont("Helvetica-Bold", 16)
        canvas.drawString(72, 780, f"Terms for the {values[10]}")
        canvas.rotate(90)
        canvas.drawString(300, -40, f"Copy for the {values[11]}")

    return painted(paint, pageCompression=0)


def values_for_lease(rng):
    return [
        str(rng.randint(100, 999)) if n in (3, 5, 6, 7) else rng.choice(WORDS) for n in range(12)
    ]


@pytest.mark.parametrize("seed", range(24))
def test_one_changed_word_figure_or_sign_is_a_change_of_substance(seed, tmp_path):
    rng = random.Random(seed)
    old = values_for_lease(rng)
    new, place = list(old), seed % 12
    if old[place].isdigit():
        new[place] = str(int(old[place]) + 1) if seed < 12 else f"-{old[place]}"
    else:
        new[place] = rng.choice([word for word in WORDS if word != old[place]])
    for name, values in (("old.pdf", old), ("new.pdf", new)):
        (tmp_path / name).write_bytes(lease(values))
    vectors = dict(zip(WORDS, np.eye(len(WORDS)), strict=True))
    result = diff(tmp_path / "old.pdf", tmp_path / "new.pdf", Mover(vectors), judge=False)
    assert any(new[place] in (change.new or "") for change in result.changes + result.table_changes)


def test_a_damaged_file_gives_its_text_or_one_line():
    rng, readable = random.Random(0), 0
    data = lease(values_for_lease(rng))
    for _ in range(80):
        damaged = bytearray(data)
        for _ in range(rng.randint(1, 12)):
            start = rng.randrange(len(damaged))
            noise = [b"9" * 45, b"-", b"0", b"", rng.randbytes(2)]
            damaged[start : start + rng.randint(0, 3)] = rng.choice(noise)
        with contextlib.suppress(PhrasemoverError):
            readable += bool(read(bytes(damaged)).text)
    assert readable > 20


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (drawn([], []), "no text that can be read, as in a scan"),
        (written(f"1 g {SALES}"), "no text that can be read"),
        (drawn(PAGE, encrypt="secret"), "encrypted PDF"),
        (drawn(PAGE)[:300], "damaged or cut off"),
        (drawn(PAGE, PAGE, PAGE), "3 pages, over the limit of 2"),
    ],
    ids=range(5),
)
def test_an_unreadable_file_gets_one_line(data, cause, monkeypatch):
    monkeypatch.setattr(limits, "PAGES", 2)
    with pytest.raises(PhrasemoverError, match=cause):
        read(data)


def test_threads_read_as_one_does():
    files = [lease(values_for_lease(random.Random(seed))) for seed in range(4)]
    with ThreadPoolExecutor(4) as pool:
        found = [document.text for document in pool.map(read, files * 6)]
    assert found == [read(data).text for data in files] * 6
