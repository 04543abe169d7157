"""The hash chain that shows whether the records are as the program left them.

Each change ends by adding a seal. A seal lists the rows that the change wrote, with each row's hash
before and after, and includes the hash of the seal before it. The manual says what that proves.
"""
