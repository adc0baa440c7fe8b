# How documents write commands and statements.

# Code blocks that hold commands. So may one that names no language.
shells: [sh, bash, zsh, shell, console, shell-session, terminal, fish, powershell, pwsh, ps1, cmd, bat, text, txt]
# Programs whose arguments need not be there beforehand, or are not paths.
writers: [mkdir, touch, rm, rmdir, del, tee, echo, printf, curl, wget, gh, ssh, scp, kubectl, adb]
# Their last argument is made.
copiers: [cp, mv, ln, rsync, copy, move]
# Words after which a command's arguments are branches, packages or new things.
naming_words: [checkout, switch, branch, merge, rebase, push, pull, fetch, clone, worktree, commit, new, init, create]
output_flags: [-o, --out, --output, --outfile, --out-dir, --outdir, --output-dir, --exclude, --ignore]

# A sentence with one of these is an instruction, a wish, a condition or a report, and not a plain statement.
hedges: [
  should, must, shall, will, would, could, may, might, can, cannot, ought, never, always, please, prefer, avoid, ensure,
  if, unless, when, whenever, once, until, after, before, assume, suppose, eventually, soon, ideally, optionally, either,
  or, e.g, eg, todo, planned, previously, formerly, originally, you, your,
]
# Nor is anything under a heading, or after an opening, with one of these.
unstated_topics: [
  todo, todos, roadmap, plan, plans, planned, planning, future, goal, goals, wish, wishlist, idea, ideas, proposal,
  proposed, example, examples, sample, template, bad, wrong, incorrect, avoid, don't, don'ts, never, mistake, mistakes,
  myth, myths, misconceptions, anti-pattern, anti-patterns, history, changelog, legacy, deprecated, removed, migration,
  migrating, upgrade, upgrading, next, backlog, before, old, previous, previously, formerly, if, when, should, must, will,
  ensure, sure, verify, checklist, criteria, outdated,
]
# Under these, a bare "Node 18" says what the project is built with.
stack_topics: [
  stack, requirement, requirements, requires, prerequisite, prerequisites, language, toolchain, technology, technologies,
  tech, framework, dependencies, environment, overview, runtime, setup, version, minimum, required, msrv,
]
