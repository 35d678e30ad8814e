from pageloom.cli.main import main

main()
