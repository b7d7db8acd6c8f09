from potard.cli import main

main()
