from qizhongjixie.console import main

main()
