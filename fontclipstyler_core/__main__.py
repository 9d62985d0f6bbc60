from fontclipstyler_core.cli import main

raise SystemExit(main())
