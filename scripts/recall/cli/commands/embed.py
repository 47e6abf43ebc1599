from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace

from recall.base.errors import RecallError
from recall.cli.terminal import ProgressLine, advise, printable, suggesting
from recall.search.meaning.embedding import drop_vectors, embed_new
from recall.search.meaning.model import DOWNLOAD, load_model, use_threads
from recall.store import known_projects
from recall.store.project import Project
from recall.store.user_settings import write_setting
from recall.text.lines import counted

_SETTING = "sentence_model"


def configure(parser: ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--model", metavar="DIR", help="a sentence model's folder; it is remembered in your settings")
    choice.add_argument("--off", action="store_true", help="search by words alone again, and delete the vectors")
    parser.add_argument("--all", action="store_true", help="do every known project")
    parser.epilog = f"To get a model: pip install numpy huggingface_hub; {DOWNLOAD}"


def run(project: Project, args: Namespace) -> None:
    chosen = [each for each in (known_projects.open_all() if args.all else [project]) if each.exists]
    if args.off:
        write_setting(_SETTING, None)
        for each in chosen:
            drop_vectors(each)
        print(f"Search is by words alone, and the vectors of {'every' if args.all else 'this'} project are deleted.")
        return
    folder = project.settings.sentence_model if args.model is None else os.path.abspath(os.path.expanduser(args.model))
    if not folder:
        raise RecallError("No model has been chosen", f"Download one with `{DOWNLOAD}`, and name it with --model DIR.")
    # Half the cores: with a thread on every core, any other busy process stalls them all.
    use_threads(max((os.cpu_count() or 1) // 2, 1))
    encoder = load_model(folder)
    if folder != project.settings.sentence_model:
        write_setting(_SETTING, folder)
        print(printable(f"Search now goes by meaning too, with the model in {folder}."))
    for each in chosen:
        try:
            with ProgressLine("Embedding passages") as progress:
                done = embed_new(each, encoder, progress)
        except KeyboardInterrupt:
            print(suggesting("\nStopped. `recall embed` goes on from here."), end="", file=sys.stderr)
            raise
        outcome = f"Embedded {counted(done, 'passage')}." if done else "Every passage is embedded already."
        print(printable(f"{each.root}: {outcome}" if args.all else outcome))
    advise("Run `recall embed` now and then: until you do, new sessions are found by their words alone.")
