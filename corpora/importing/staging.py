"""The hidden part of an import, and the one transaction that shows it.

New documents are hidden by their source, and a new layer by its job, so both are written batch by batch. Nothing can
hide an annotation of a shown layer on a shown document: those wait, and are written by the last transaction.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from django.db.models import Exists, OuterRef, Subquery

from corpora.formats.report import Report
from corpora.importing.adding import Arrival, Offer, drafts_at, offers_of, planned, rows_at, write
from corpora.importing.discarding import in_use
from corpora.importing.matching import Matcher
from corpora.importing.tally import Tally
from corpora.labels import narrowed
from corpora.layers import create_corpus, return_to_members
from corpora.models import Annotation, Completion, Corpus, Document, Layer, ProjectScheme, Source
from corpora.records import Record, text_hash
from corpora.signals import documents_changed
from corpora.storing import Identity, store_records
from corpora.updates import touch_documents, touch_layers
from subjsite.database import batched
from subjsite.errors import Refusal
from subjsite.jobs.running import Run
from subjsite.wording import listed

AT_ONCE = 200  # documents that one query reads or deletes
ALREADY_THERE = "Documents that the corpus already has, and that were left as they are"
REPEATED = "Repeats of an earlier record's name and text that were skipped"
DELETED = "Documents that were skipped because the corpus has them among its deleted ones, which can be restored"


class Stage:
    def __init__(self, run: Run, file_name: str, report: Report) -> None:
        self.run, self.tally = run, Tally(file_name, report)
        self.layers: dict[str, Layer] = {}
        self.waiting: list[Offer] = []
        project, name = run.job.project, run.params["corpus"]
        with run.staging():
            ProjectScheme.of(project.pk, lock=True)  # two imports may be about to create the same corpus
            existing = project.corpora.filter(name=name).first()
            self.corpus = existing or create_corpus(project=project, name=name)
            self.source = self.corpus.sources.create(job=run.job, file_name=file_name[:400], made_corpus=not existing)
            self.matcher = Matcher(self.source, report)

    @property
    def layer_ids(self) -> dict[str, int]:
        return {name: layer.pk for name, layer in self.layers.items()}

    def add(self, batch: list[Record]) -> None:
        keyed = [((text_hash(record.text), record.name), record) for record in batch]
        new: dict[Identity, Record] = {}
        repeats, matched = [], []
        for (key, record), twin in zip(keyed, self.matcher.find(keyed), strict=True):
            if twin and twin.deleted_at:
                self.tally.skip(record.name, DELETED)
            elif twin:
                matched.append((twin, record))
            elif key in new:
                repeats.append((key, record))
            else:
                new[key] = record
        if new:
            ids = self._store(new)
            self._merge([(ids[key], record) for key, record in repeats], own=True)
        self._merge([(twin.pk, record) for twin, record in matched if twin.source == self.source.pk], own=True)
        self._merge([(twin.pk, record) for twin, record in matched if twin.source != self.source.pk], own=False)

    def _store(self, new: dict[Identity, Record]) -> dict[Identity, int]:
        for record in new.values():
            predicted = {name for name, layer in record.layers.items() if layer.kind == Layer.Kind.MODEL}
            self.tally.count(
                record.annotations, [draft for draft in record.annotations if draft.layer not in predicted]
            )
            self.tally.sentences += len(record.sentences or ())
        self.tally.documents += len(new)
        with self.run.staging():
            self._meet_layers(new.values())
            return store_records(self.source, new, self.layer_ids)

    def _meet_layers(self, records: Iterable[Record]) -> None:
        for name, kind in dict.fromkeys((n, layer.kind) for record in records for n, layer in record.layers.items()):
            defaults = {"kind": kind, "staged_by": self.run.job}
            layer = self.layers[name] = self.corpus.layers.get_or_create(name=name, defaults=defaults)[0]
            if (layer.kind == Layer.Kind.MODEL) != (kind == Layer.Kind.MODEL):
                raise Refusal(f"{self.source}: The layer “{name}” is of the kind {kind} here, but {layer.kind} before.")

    def _merge(self, matched: list[tuple[int, Record]], *, own: bool) -> None:
        """Add records to their documents, which with `own` are ones that this import has staged."""
        if not matched:
            return
        self.matcher.report_differences(matched)
        arrivals = [Arrival(record.name, REPEATED if own else ALREADY_THERE) for _, record in matched]
        offers = [offer for arrival, pair in zip(arrivals, matched, strict=True) for offer in offers_of(arrival, *pair)]
        with self.run.staging():
            ProjectScheme.of(self.corpus.project_id, lock=True)  # no other import shows a layer meanwhile
            self._meet_layers(record for _, record in matched)
            hidden = {name for name, layer in self.layers.items() if own or layer.staged_by_id == self.run.job.pk}
            self._apply([offer for offer in offers if offer.layer in hidden], hidden=True, own=own)
        waiting = []
        for addition in planned([offer for offer in offers if offer.layer not in hidden], self.layer_ids):
            if addition.plan.adds or self.layers[addition.offer.layer].staged_by_id:
                waiting.append(addition.offer)
            else:
                self.tally.refusals(addition)
        self.waiting += waiting
        open_arrivals = {offer.arrival for offer in waiting}
        self.tally.close(arrival for arrival in arrivals if arrival not in open_arrivals)

    def _apply(self, offers: list[Offer], *, hidden: bool, own: bool = False) -> None:
        """An offer must see what an earlier one put in the same place, so those two go in different rounds."""
        rounds, seen = defaultdict(list), Counter[tuple[int, str]]()
        for offer in offers:
            rounds[seen[offer.document, offer.layer]].append(offer)
            seen[offer.document, offer.layer] += 1
        predicted = {name for name, layer in self.layers.items() if layer.kind == Layer.Kind.MODEL}
        for batch in (batch for each in rounds.values() for batch in batched(each, AT_ONCE)):
            present = Document.objects.filter(pk__in={offer.document for offer in batch}, deleted_at=None)
            ids = set(present.select_for_update(no_key=True).values_list("pk", flat=True))
            for offer in batch:
                if offer.document not in ids:
                    offer.arrival.if_idle = DELETED
            additions = planned([offer for offer in batch if offer.document in ids], self.layer_ids)
            for addition in additions:
                self.tally.refusals(addition)
            additions = [addition for addition in additions if addition.plan.adds]
            write(additions, author_id=self.run.job.created_by_id, hidden=hidden)
            for addition in additions:
                addition.offer.arrival.gained = True
                drafts = [*addition.plan.new, *addition.plan.widened.values()]
                self.tally.count(drafts, drafts if addition.offer.layer not in predicted else [])
                if not own:
                    self.tally.gainers[addition.place[1]].add(addition.offer.document)

    def publish(self) -> dict[str, Any]:
        scheme = ProjectScheme.of(self.corpus.project_id, lock=True)  # the lock also makes imports publish in turn
        layers = Layer.objects.filter(pk__in=self.layer_ids.values())
        shared = layers.filter(staged_by__isnull=False).exclude(staged_by=self.run.job)
        if busy := shared.filter(in_use(document__source__published=True)).first():
            raise Refusal(
                f"Another import is filling the new layer “{busy}”. Import this file when that one has ended."
            )
        self._give_way()
        self._apply(self.waiting, hidden=False)
        self.tally.close(dict.fromkeys(offer.arrival for offer in self.waiting))
        layers.update(staged_by=None)
        return_to_members(self.corpus, self.layers.values())
        Source.objects.filter(pk=self.source.pk).update(published=True)
        self._announce()
        if self.tally.types and (members := layers.filter(user__isnull=False).order_by("name")):
            self.tally.report.note(
                f"These layers are members' own, and they can edit what was imported: {listed(members)}."
            )
        if added := scheme.extend(self.tally.needs()):
            ProjectScheme.store(self.corpus.project_id, scheme)
        return self.tally.result(self.corpus.pk, added)

    def _announce(self) -> None:
        touch_documents(self.source.documents.all())
        for layer, documents in self.tally.gainers.items():
            for ids in batched(documents, 10 * AT_ONCE):
                for model in (Annotation, Completion):
                    touch_layers(narrowed(model.objects.all(), ids, [layer]))
        if self.tally.gainers:
            documents_changed.send(Corpus, corpus=self.corpus.pk)

    def _give_way(self) -> None:
        """An import that ran beside this one, and finished first, may have brought the same documents."""
        if not (rivals := list(self.corpus.sources.filter(published=True).exclude(pk__in=self.matcher.earlier))):
            return
        twins = Document.objects.filter(source__in=rivals, text_hash=OuterRef("text_hash"), name=OuterRef("name"))
        overtaken = self.source.documents.filter(Exists(twins)).order_by("pk")
        found = list(overtaken.values_list("pk", Subquery(twins.values("pk")[:1]), "name", "sentences"))
        for rows in batched(found, AT_ONCE):
            places = [(row[0], layer) for row in rows for layer in self.layer_ids.values()]
            drafts, completed = drafts_at(places), dict(rows_at(Completion.objects.all(), places, "at"))
            for pk, twin, name, sentences in rows:
                arrival, before = Arrival(name, ALREADY_THERE), len(self.waiting)
                for layer, layer_id in self.layer_ids.items():
                    own, [time] = drafts[pk, layer_id], completed.get((pk, layer_id), [None])
                    self.tally.types -= Counter(draft.type for draft in own)
                    self.waiting += [Offer(arrival, twin, layer, own, time)] if own or time else []
                self.tally.close([arrival] if len(self.waiting) == before else [])
                self.tally.documents -= 1
                self.tally.sentences -= len(sentences or ())
            Document.objects.filter(pk__in=[row[0] for row in rows]).only("pk").delete()
