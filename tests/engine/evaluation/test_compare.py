import threading
from concurrent.futures import ThreadPoolExecutor

from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.classifiers.registry import parse_classifier
from loglog_gui.engine.evaluation.plan import EvaluationSettings
from loglog_gui.engine.evaluation.use_case import compare_classifiers


def test_trials_go_to_a_pool_of_their_own_unless_the_caller_gives_an_executor(dataset):
    def pools_used(**given):
        names = set()

        def on_loss(classifier, losses):
            names.add(threading.current_thread().name.partition("_")[0])

        svm = [parse_classifier("svm")]
        compare_classifiers(dataset, svm, EvaluationSettings(), Progress(), on_loss=on_loss, **given)
        return names

    assert pools_used() == {"trial"}
    with ThreadPoolExecutor(1, "mine") as executor:
        assert pools_used(executor=executor) == {"mine"}
