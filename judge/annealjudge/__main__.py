from annealjudge.cli import main

main()
