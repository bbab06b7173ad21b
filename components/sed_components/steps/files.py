"""The names of the files that steps hand to each other. A name that ends with a slash is a folder's."""

INGESTED, LISTINGS, GENERATED = "ingested.json", "listings/", "generated"
CORPUS, FINGERPRINT_FILE = "corpus.json", "fingerprint.json"
SHARD = "shard.safetensors"
MODEL, CURVES = "model", "curves.json"
SCORES, EVENTS, CHOICES = "scores/", "events/", "postprocessing.json"
RESULTS = "results.json"
PAGE, MARKDOWN, TEXT = "report.html", "report.md", "report.txt"


def listing_file(name: str) -> str:
    return f"{LISTINGS}{name}.json"


def labels_file(subset: str) -> str:
    return f"labels/{subset}.json"


def clips_file(split: str) -> str:
    return f"clips/{split}.json"


def scores_file(split: str) -> str:
    return f"{SCORES}{split}.safetensors"


def events_file(split: str) -> str:
    return f"{EVENTS}{split}.tsv"
