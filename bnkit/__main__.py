from bnkit.cli import main

main(prog_name="bnkit")
