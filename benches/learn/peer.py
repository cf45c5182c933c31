"""AALpy's side of the benchmark. Prints numbers on one line."""

import random
import sys
import time

from aalpy.learning_algs import run_EDSM, run_KV, run_Lsharp, run_Lstar, run_RPNI
from aalpy.oracles import PerfectKnowledgeEqOracle, RandomWpMethodEqOracle
from aalpy.SULs import AutomatonSUL
from aalpy.utils import bisimilar, load_automaton_from_file


def sample(path):
    with open(path) as file:
        rows = [line.split() for line in file][1:]
    return [(tuple(row[2:]), row[0] == "1") for row in rows]


def passive(train, test):
    """The accuracy and the CPU seconds of RPNI, then of EDSM."""
    for learn in (run_RPNI, run_EDSM):
        examples, questions = sample(train), sample(test)
        start = time.process_time()
        dfa = learn(examples, "dfa", input_completeness="sink_state", print_info=False)
        seconds = time.process_time() - start
        right = 0
        for word, accepted in questions:
            dfa.execute_sequence(dfa.initial_state, word)
            right += bool(dfa.current_state.is_accepting) == accepted
        yield from (right / len(questions), seconds)


def active(path):
    """The queries of L*, KV and L# with a perfect oracle; L#'s steps; and its exact runs of 5."""
    machine = load_automaton_from_file(path, "mealy")
    symbols = machine.get_input_alphabet()

    def run(learn, oracle):
        system = AutomatonSUL(machine)
        return learn(symbols, system, oracle(system), "mealy", return_data=True, print_level=0)

    for learn in (run_Lstar, run_KV, run_Lsharp):
        _, counts = run(learn, lambda system: PerfectKnowledgeEqOracle(symbols, system, machine))
        yield counts["queries_learning"]
    yield counts["steps_learning"]

    exact = 0
    for seed in range(5):
        random.seed(seed)
        learned, _ = run(run_Lsharp, lambda system: RandomWpMethodEqOracle(symbols, system))
        exact += bisimilar(learned, machine)
    yield exact


if __name__ == "__main__":
    print(*{"passive": passive, "active": active}[sys.argv[1]](*sys.argv[2:]))
