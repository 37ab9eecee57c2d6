"""How often document search puts the right passage first, and how long it takes among 10,000 passages.

    python -m benchmarks.search_documents FOLDER [--semantic]

FOLDER holds XQuAD's files, xquad.LANGUAGE.json. Each article becomes a document, and a passage is right if
it holds the answer at its marked place. paraphrases.tsv asks about the sample account acme in other words
than its documents use, on purpose; a model wrote and labelled it. The English articles are added as noise.
"""

import argparse
import csv
import json
import os
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from dispatch.core.desk import Desk
from dispatch.documents import meaning
from dispatch.documents.intake import index_everything
from dispatch.documents.library import filenames_of, read_document, save_document
from dispatch.documents.passages import split
from dispatch.documents.search import Passage, search_delivery_docs

LARGE = 10_000


class Question(NamedTuple):
    text: str
    source: str
    answer_at: int


def read_xquad(file: Path) -> tuple[dict[str, str], list[Question]]:
    documents, questions = {}, []
    for number, article in enumerate(json.loads(file.read_bytes())["data"]):
        name, text = f"article{number}.md", ""  # its title, which is in English, would be a hint
        for paragraph in article["paragraphs"]:
            for asked in paragraph["qas"]:
                answer_at = len(text) + asked["answers"][0]["answer_start"]
                questions.append(Question(asked["question"], name, answer_at))
            text += paragraph["context"] + "\n\n"
        documents[name] = text
    return documents, questions


def first(desk: Desk, account: str, query: str) -> Passage | None:
    found = search_delivery_docs(desk, account, query)
    if found.note and found.note.code == "words_only":
        raise SystemExit(found.note)
    return next(iter(found.passages), None)


def fill(desk: Desk, account: str, documents: dict[str, str]) -> None:
    for filename, text in documents.items():
        save_document(desk, account, filename, text)
    index_everything(desk)


def share_right(desk: Desk, account: str, documents: dict[str, str], questions: list[Question]) -> float:
    spans = {name: split(text) for name, text in documents.items()}

    def right(question: Question) -> bool:
        passage = first(desk, account, question.text)
        if passage is None or passage.source != question.source:
            return False
        span = spans[passage.source][passage.number - 1]
        return span.start <= question.answer_at < span.end

    return statistics.mean(map(right, questions))


def share_of_paraphrases(desk: Desk, noise: dict[str, str]) -> float:
    samples = {name: read_document(desk, "acme", name) for name in filenames_of(desk, "acme")}
    fill(desk, "paraphrases", samples | noise)
    with Path(__file__).with_name("paraphrases.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    found = [(first(desk, "paraphrases", row["question"]), row["section"]) for row in rows]
    return statistics.mean(bool(p and (p.section or "").endswith(f"> {section}")) for p, section in found)


def milliseconds(desk: Desk, documents: dict[str, str], questions: list[Question]) -> str:
    """In one account that holds the articles over and over, so that every word is frequent."""
    whole = "\n\n".join(documents.values())
    copies = -(-LARGE // len(split(whole)))
    fill(desk, "large", {f"copy {number}": whole for number in range(copies)})
    times = []
    for question in questions[::6]:
        start = time.perf_counter()
        first(desk, "large", question.text)
        times.append((time.perf_counter() - start) * 1000)
    return f"median {statistics.median(times):.1f} ms, 95% {statistics.quantiles(times, n=20)[-1]:.1f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--semantic", action="store_true", help="blend in meaning (needs the extra)")
    parser.add_argument("--no-timing", action="store_true", help="with --semantic, this saves some minutes")
    options = parser.parse_args()
    os.environ["ROUTE_SEMANTIC"] = "on" if options.semantic else "off"
    if options.semantic and not meaning.enabled():
        parser.error("the semantic extra is not installed")
    for file in sorted(options.folder.glob("xquad.*.json")):
        language = file.stem.removeprefix("xquad.")
        documents, questions = read_xquad(file)
        with TemporaryDirectory() as scratch, Desk.open(Path(scratch, "search.db")) as desk:
            fill(desk, language, documents)
            share = share_right(desk, language, documents, questions)
            print(f"{language}: right passage first for {share:.1%} of {len(questions):,} questions")
            if language == "en":
                print(
                    f"en: right passage first for {share_of_paraphrases(desk, documents):.1%} of paraphrases"
                )
            if not options.no_timing:
                print(f"{language}: among {LARGE:,} passages, {milliseconds(desk, documents, questions)}")


if __name__ == "__main__":
    main()
