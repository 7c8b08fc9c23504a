"""How each .m function is called. A method's `m_code` names a module here, whose `call` builds the `Call`."""
