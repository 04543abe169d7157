"""PDFs and photos for tests, with known contents."""

from io import BytesIO

from PIL import ExifTags, Image


def pdf(*contents, size=(2592, 1728), page="", catalog="", trailer="", objects=()):
    """A PDF with a page for each content stream. It is 36×24 in, unless `size` says otherwise.

    `objects` are numbered from 4. PDFium rebuilds the cross-reference table that is left out.
    """
    first = 4 + len(objects)
    kids = " ".join(f"{first + 2 * n} 0 R" for n in range(len(contents)))
    bodies = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(contents)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
        *objects,
    ]
    for content in contents:
        resources = "/Resources << /Font << /F 3 0 R >> /XObject << /I 4 0 R >> >>"
        box = f"/MediaBox [0 0 {size[0]} {size[1]}]"
        stream = f"/Contents {len(bodies) + 2} 0 R"
        bodies += [
            f"<< /Type /Page /Parent 2 0 R {box} {resources} {stream} {page} >>",
            f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        ]
    numbered = "".join(f"{n} 0 obj\n{body}\nendobj\n" for n, body in enumerate(bodies, 1))
    return f"%PDF-1.7\n{numbered}trailer\n<< /Root 1 0 R {trailer} >>\n%%EOF\n".encode("latin-1")


def square(left, top, side=100, page_height=1728):
    """A black square, placed in points from the page's top left."""
    return f"{left} {page_height - top - side} {side} {side} re f "


def words(text, left, top, page_height=1728):
    return f"BT /F 24 Tf {left} {page_height - top} Td ({text}) Tj ET "


def locked_pdf():
    keys = f"/O <{'ab' * 32}> /U <{'cd' * 32}>"
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 {keys} >> /ID [<00> <00>]"
    return pdf("", trailer=lock)


def exif(taken=None, gps=None, orientation=None):
    """`gps` is like ("N", (degrees, minutes, seconds), "W", (degrees, minutes, seconds))."""
    data = Image.Exif()
    if taken:
        data.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = taken
    if gps:
        data.get_ifd(ExifTags.IFD.GPSInfo).update(enumerate(gps, 1))
    if orientation:
        data[ExifTags.Base.Orientation] = orientation
    return data


def picture(kind="JPEG", size=(400, 300), color="green", mode="RGB", **options):
    file = BytesIO()
    Image.new(mode, size, color).save(file, kind, **options)
    return file.getvalue()


def photo(path, taken=None, gps=None, color="green"):
    path.write_bytes(picture(color=color, exif=exif(taken, gps)))
    return path


def saved(path, data):
    path.write_bytes(data)
    return path
