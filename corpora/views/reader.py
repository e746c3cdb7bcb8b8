"""One document, with its annotations drawn on it."""

from django.http import HttpResponse

from corpora.exporting import records_of
from corpora.models import Analysis, Document, ProjectScheme
from subjsite.accounts.access import fetch
from subjsite.pages import SignedIn, project_page


def document(request: SignedIn, pk: int) -> HttpResponse:
    document = fetch(request.user, Document.objects.select_related("corpus__project"), pk=pk)
    corpus = document.corpus
    layers = list(corpus.layers.visible_to(request.user))
    [record] = records_of([document], layers)
    neighbours = corpus.documents.shown().order_by("pk").values_list("pk", flat=True)
    return project_page(
        request,
        "corpora/document.html",
        corpus.project,
        document=document,
        metadata=document.metadata.items(),
        analysed=Analysis.objects.filter(pk=pk).exists(),
        previous=neighbours.filter(pk__lt=pk).last(),
        next=neighbours.filter(pk__gt=pk).first(),
        data={"record": record, "scheme": ProjectScheme.of(corpus.project_id).to_data()},
    )
