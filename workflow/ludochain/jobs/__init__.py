"""What each rule of the workflow runs: one module a stage, importing only what that stage needs."""
