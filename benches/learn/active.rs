//! Mealy machines of real protocols, learned as black boxes.

use std::cell::Cell;
use std::collections::{HashMap, HashSet, VecDeque};
use std::path::Path;

use covary::learn::{Learner, Machine, from_steps};
use covary::values;
use itertools::Itertools;

use crate::{Peer, median, read, timed};

const MACHINES: [&str; 4] =
    ["tls-openssl", "mqtt-mosquitto", "tcp-linux-client", "tcp-ubuntu-server"];

pub(crate) fn protocols(data: &Path, peer: &Peer) {
    println!(
        "| Machine | covary | L* | KV | L# | covary, steps | L#, steps \
         | covary, exact | L#, exact | Tests, median | Tests, most | ms |"
    );
    for name in MACHINES {
        let path = data.join(format!("{name}.dot"));
        let text = read(&path);
        let protocol = Protocol::parse(&text);

        let perfect = protocol.learner().oracle(|machine| protocol.difference(machine)).run();
        assert_eq!(protocol.difference(perfect.machine()), None);
        let (queries, steps) = (perfect.queries(), protocol.steps.get());

        let runs = (0..5).map(|seed| timed(|| protocol.learner().seed(seed).run())).collect_vec();
        let exact =
            runs.iter().filter(|run| protocol.difference(run.0.machine()).is_none()).count();
        let tests = median(runs.iter().map(|run| run.0.tests() as f64));
        let most = runs.iter().map(|run| run.0.tests()).max().unwrap();
        let time = median(runs.iter().map(|run| run.1.as_secs_f64() * 1e3));

        let [l_star, kv, l_sharp, their_steps, their_exact] = peer.run("active", &[&path]);
        println!(
            "| {name} | {queries} | {l_star} | {kv} | {l_sharp} | {steps} | {their_steps} \
             | {exact} | {their_exact} | {tests} | {most} | {time:.0} |"
        );
    }
}

/// States, inputs and outputs are numbered in the order of the file.
struct Protocol {
    start: usize,
    inputs: usize,
    /// The output and next state, for each state and input.
    edges: HashMap<(usize, usize), (usize, usize)>,
    steps: Cell<u64>,
}

impl Protocol {
    /// Reads lines like `s0 -> s1 [label="input/output"]`.
    fn parse(dot: &str) -> Self {
        fn number<'a>(names: &mut HashMap<&'a str, usize>, name: &'a str) -> usize {
            let next = names.len();
            *names.entry(name.trim()).or_insert(next)
        }
        let [mut states, mut inputs, mut outputs] = [(); 3].map(|()| HashMap::new());
        let (mut start, mut edges) = (0, HashMap::new());
        for (from, rest) in dot.lines().filter_map(|line| line.split_once("->")) {
            let to = number(&mut states, rest.split(['[', ';']).next().unwrap());
            match rest.split('"').nth(1).and_then(|label| label.split_once('/')) {
                Some((input, output)) => {
                    let source = (number(&mut states, from), number(&mut inputs, input));
                    edges.insert(source, (number(&mut outputs, output), to));
                }
                None => start = to,
            }
        }
        Self { start, inputs: inputs.len(), edges, steps: Cell::new(0) }
    }

    fn learner(&self) -> Learner<'_, usize, usize> {
        let step = |state: &mut usize, &input: &usize| {
            self.steps.set(self.steps.get() + 1);
            let (output, next) = self.edges[&(*state, input)];
            *state = next;
            output
        };
        from_steps(values(0..self.inputs), || self.start, step)
    }

    /// The perfect oracle: a shortest counterexample, as AALpy's gives.
    fn difference(&self, machine: &Machine<usize, usize>) -> Option<Vec<usize>> {
        let transitions = machine.transitions().collect_vec();
        let mut seen = HashSet::from([(0, self.start)]);
        let mut queue = VecDeque::from([(0, self.start, Vec::new())]);
        while let Some((learned, real, word)) = queue.pop_front() {
            for &(_, &input, &output, next) in &transitions[learned * self.inputs..][..self.inputs]
            {
                let word = [&word[..], &[input]].concat();
                let (real_output, real_next) = self.edges[&(real, input)];
                if output != real_output {
                    return Some(word);
                }
                if seen.insert((next, real_next)) {
                    queue.push_back((next, real_next, word));
                }
            }
        }
        None
    }
}
