package launch

// ParseOptions interprets options that configure a VM, with nothing to launch. Unlike Parse, it takes
// nothing from the environment. Its error is an *Error.
func ParseOptions(options []string) (*Command, error) {
	c := &Command{Settings: Settings{Engine: "auto"}}
	l := launcher{Command: c}
	if err := l.scan(options, func(string) error { return nil }); err != nil {
		return nil, err
	}
	if l.done || c.Action != Run || c.Mode != ModeNone || c.Version != 0 || c.ShowSettings != "" {
		return nil, launcherError("only options that configure the VM are allowed here, not a program or an action")
	}
	if err := c.configure(l.vmOptions); err != nil {
		return nil, err
	}
	return c, nil
}
