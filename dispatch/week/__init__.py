"""What reaches across dates: the working days, moving orders between them, and closing one."""
