from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from lexicon.comparing.merging import compare, merge
from lexicon.comparing.pairing import DIFFERING, KEEP, ONLY_HERE, ONLY_THERE, SAME, TAKE
from lexicon.models import Lexicon
from subjsite.accounts.access import fetch
from subjsite.accounts.models import Role
from subjsite.pages import SignedIn, page_of, project_page, refusals_shown, role_to_post


def comparison(request: SignedIn, pk: int) -> HttpResponse:
    lexicon = fetch(request.user, Lexicon.objects.select_related("project"), role_to_post(request, Role.CURATOR), pk=pk)
    others = list(lexicon.project.lexicons.exclude(pk=pk).values_list("name", flat=True))
    other = request.GET.get("other", next(iter(others), "")).replace("\0", "")
    pairs = {}
    with refusals_shown(request):
        if request.method == "POST":
            edit = merge(lexicon, other, rule=TAKE if request.POST.get("rule") == TAKE else KEEP, author=request.user)
            messages.success(request, f"{edit}.")
            return redirect("lexicon-history", pk)
        if other:
            pairs = compare(lexicon, other, blind=request.user.blind_in(lexicon.project))
    titles = {DIFFERING: "Differing", SAME: "The same", ONLY_HERE: f"Only in {lexicon}", ONLY_THERE: f"Only in {other}"}
    counts = {kind: len(found) for kind, found in pairs.items()}
    if (kind := request.GET.get("kind", "")) not in titles:
        kind = next((kind for kind in titles if counts.get(kind)), DIFFERING)
    return project_page(
        request,
        "lexicon/comparison.html",
        lexicon.project,
        lexicon=lexicon,
        others=others,
        other=other,
        kind=kind,
        counts=counts,
        tabs=[(name, title, counts.get(name)) for name, title in titles.items()],
        page=page_of(request, pairs.get(kind, []), size=100),
    )
