"""How does a small language model do on beginner boards? It needs `pip install torch transformers`.

The model gets the usual prompt and no retry, and adds its four likeliest tokens to a reply that is begun for it.
"""

import pandas as pd
from _common import arguments, save
from transformers import pipeline

import msolve

args = arguments(__doc__, model="HuggingFaceTB/SmolLM2-135M-Instruct", games=30, per_level=20, seed=5400)
chat = pipeline("text-generation", args.model, dtype="float32")


def language_model(prompt):
    """The reply is begun for it, as so small a model does not keep to the form otherwise."""
    turns = [{"role": "user", "content": prompt}, {"role": "assistant", "content": "ROW COL:"}]
    [answer] = chat(turns, max_new_tokens=4, do_sample=False, continue_final_message=True)
    return answer["generated_text"][-1]["content"]


rules, rows = msolve.Rules.beginner(), []
tasks = msolve.graded_positions(rules, args.per_level, args.seed)
for player in (msolve.agent(language_model), "random", "single-clue", "best"):
    results, grades = msolve.simulate(rules, player, args.games, args.seed), msolve.grade(player, tasks, args.seed)
    print(results, grades, sep="\n\n", end="\n\n")
    row = {"player": results.name, "seed": args.seed, "games": results.games, "wins": results.wins}
    row |= {"low": results.interval[0], "high": results.interval[1], "per_level": args.per_level}
    right = grades.frame.groupby("level")["correct"].sum().add_prefix("right_at_")
    rows.append(row | {**right, **grades.frame["fault"].value_counts()})
save("language_model", args.out, pd.DataFrame(rows))
