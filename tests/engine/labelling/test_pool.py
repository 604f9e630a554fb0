import numpy as np
from sklearn.svm import LinearSVC

from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.base.tasks import SEVERAL
from loglog_gui.engine.labelling.pool import Pool
from loglog_gui.engine.tasks.task import Scheme, Task
from tests.labelling_support import pile


def test_each_code_is_fitted_against_its_absence():
    dataset, topics = pile(20)
    pool = Pool.for_teaching(dataset, Progress())
    scheme = Scheme(Task(SEVERAL), ("a; all", "a; all; b", "all", "all; unused"))
    labels = np.unique(topics, return_inverse=True)[1]
    rows = np.arange(0, len(labels), 2)
    model = pool.fit(rows, labels[rows], Progress(), scheme)
    scores = model.scores(slice(None))
    X = np.hstack([pool.X.toarray(), pool.block])
    assert scheme.outputs == ("a", "all", "b", "unused")
    for code, has in ((0, labels < 2), (2, labels == 1)):
        theirs = LinearSVC(class_weight="balanced", tol=1e-8).fit(X[rows], has[rows])
        np.testing.assert_allclose(scores[:, code], theirs.decision_function(X), atol=0.05)
    assert (scores[:, [1, 3]] == [1, -1]).all()
    assert (model.predict(rows) == scheme.answers(labels[rows])).all()
