"""tabula-py on a PDF file with a ruled table on each page."""

from pathlib import Path

import tabula

PAGES = [
    [("City", "People", "Area"), ("Oslo", "709037", "454.0"), ("Lyon", "522250", "47.9")],
    [("Metal", "Number", "Density"), ("Iron", "26", "7.87"), ("Gold", "79", "19.3")],
]


def drawing(rows):
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            x, y = 100 + 120 * column, 700 - 30 * row
            yield f"{x} {y} 120 30 re S BT /F 12 Tf {x + 8} {y + 10} Td ({cell}) Tj ET"


def document():
    font = "<< /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>"
    kids = " ".join(f"{3 + 2 * page} 0 R" for page in range(len(PAGES)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(PAGES)} /Kids [{kids}] /MediaBox [0 0 612 792] >>",
    ]
    for rows in PAGES:
        content = "\n".join(drawing(rows))
        objects += [
            f"<< /Type /Page /Parent 2 0 R /Resources {font} /Contents {len(objects) + 2} 0 R >>",
            f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        ]
    text, index = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        index += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{len(text)}\n%%EOF\n"
    return f"{text}xref\n0 {size}\n{index}{trailer}"


Path("tables.pdf").write_text(document())
options = {"pages": "all", "java_options": ["-Dpdfbox.fontcache=."]}
for method in ("lattice", "stream"):
    for frame in tabula.read_pdf("tables.pdf", **options, **{method: True}):
        print(frame.to_csv(index=False))
# It would fall back on a `java` command without saying so.
assert isinstance(tabula.io._tabula_vm, tabula.backend.TabulaVm)
