from rankmart.cli import main

main(prog_name="rankmart")
