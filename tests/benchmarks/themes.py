"""Twenty themes of 20 Newsgroups against scikit-learn's NMF. Both start from the counts."""

from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.metrics import normalized_mutual_info_score

from loglog_gui.engine.analyses.themes.document_map import DocumentMap
from loglog_gui.engine.analyses.themes.themes import ThemeSettings
from loglog_gui.engine.analyses.themes.use_case import find_themes
from loglog_gui.engine.base.progress import Progress
from tests.benchmarks.measure import in_turn, line
from tests.support import open_dataset


def main(root, repeats):
    dataset = open_dataset(root / "20news" / "train")
    counts = CountVectorizer(stop_words="english", min_df=2, max_df=0.5).fit_transform(dataset.corpus.documents.texts)
    seconds, (ours, theirs) = in_turn(
        repeats,
        lambda: find_themes(dataset, ThemeSettings(20), Progress()),
        lambda: NMF(20, random_state=0).fit_transform(TfidfTransformer(sublinear_tf=True).fit_transform(counts)),
    )
    scores = [
        normalized_mutual_info_score(dataset.corpus.targets.labels, each)
        for each in (ours.labels, theirs.argmax(axis=1))
    ]
    line("twenty themes, with names", *seconds, "normalised mutual information {:.3f} / {:.3f}".format(*scores))
    print(f"the map: {in_turn(repeats, lambda: DocumentMap.of(ours.space, Progress()))[0][0]:.2f} s")
