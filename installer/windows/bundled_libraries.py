"""The libraries that some wheels build in without shipping their license texts.

Each text is taken from conda-forge's package of the same library, which may be another version.
Its `typst` and `python-calamine` carry the notices of the Rust crates in them.
"""

#: The conda-forge names of the libraries, by what has them inside.
INSIDE = {
    "Qt": ("double-conversion freetype harfbuzz libjpeg-turbo libpng libtiff libwebp-base libzlib"),
    "pyvips-binary": (
        "aom cairo fontconfig freetype fribidi harfbuzz lcms2 libarchive libexif libexpat "
        "libffi libglib libheif libhwy libimagequant libjpeg-turbo libpng librsvg libtiff "
        "libvips libwebp-base libxml2 pango pixman zlib-ng"
    ),
    "pyogrio": (
        "geos geotiff json-c lerc libcurl libexpat libgdal-core libiconv libjpeg-turbo libkml "
        "liblzma libpng libspatialite libsqlite libtiff libxml2 libzlib minizip openssl proj qhull "
        "uriparser"
    ),
    "pyproj": "libcurl libjpeg-turbo liblzma libsqlite libtiff libzlib",
    "psycopg-binary": "libpq openssl",
    "typst": "typst",
    "python-calamine": "python-calamine",
}
#: For the rest: the Debian package whose copyright file covers it, and what has it inside.
#: Qt's file covers the small pieces of others' code in Qt's own source.
FROM_DEBIAN = {
    "libcgif0": "pyvips-binary",
    "libmd4c0": "Qt",
    "libpcre2-16-0": "Qt",
    "libqt6core6": "Qt",
}
#: Where the copy that is built in has other terms than conda-forge's.
TERMS = {"libimagequant": "BSD-2-Clause, a fork of 2.4; its notice is of a later GPL version"}
PACKAGES = sorted({name for names in INSIDE.values() for name in names.split()})


def hosts_of(package: str) -> list[str]:
    return [host for host, names in INSIDE.items() if package in names.split()]
