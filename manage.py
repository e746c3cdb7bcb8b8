#!/usr/bin/env python3
from subjsite.cli import main

if __name__ == "__main__":
    main()
