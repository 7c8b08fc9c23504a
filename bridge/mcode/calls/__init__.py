"""Each module here has a `CALLER`, which builds the `Call` of a .m function. A method's `m_code` names the module."""
