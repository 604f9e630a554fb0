"""PubMed's XML as a table of references. Its fields lie too deep for the general reader of XML records."""

from ...base.progress import Progress
from ..formats.xml import parse_document
from .grid import Grid, Roles
from .named_rows import remarks_of, tabulate
from .references import TEXT

SIGNATURE = rb"\s*(?:<[?!][^<>]*>\s*)*<PubmedArticleSet[\s>]"
_PATHS = {
    "title": "*/Article/ArticleTitle | BookDocument/ArticleTitle | BookDocument[not(ArticleTitle)]/Book/BookTitle",
    "abstract": "*/Article/Abstract/AbstractText | BookDocument/Abstract/AbstractText",
    "pmid": "*/PMID",
    "authors": "*/Article/AuthorList/Author/LastName | BookDocument/AuthorList/Author/LastName",
    "journal": "*/Article/Journal/Title",
    "year": "*/*/Journal/JournalIssue/PubDate/Year | */Book/PubDate/Year",
    "mesh": "*/MeshHeadingList/MeshHeading/DescriptorName",
}


def read_pubmed(data: bytes, encoding: str, progress: Progress) -> Grid:
    root, notes = parse_document(data, encoding)
    records = (
        {
            name: ("\n" if name in TEXT else "; ").join("".join(each.itertext()) for each in article.xpath(path))
            for name, path in _PATHS.items()
        }
        for article in progress.each(root.xpath("PubmedArticle | PubmedBookArticle"))
    )
    names, rows = tabulate(records, TEXT)
    return Grid(rows, names=names, remarks=remarks_of(notes), roles=Roles(TEXT))
