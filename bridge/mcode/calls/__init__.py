"""Each module here has a `call` that builds the `Call` of a .m function. A method's `m_code` names the module."""
