package isoclass

// A Table is a list of columns of one length, with distinct names.
type Table []Column

// A Column is one column of a [Table].
type Column struct {
	Name string
	// Values is a slice of float64, float32, bool, string, or any of int, int8 to int64 and uint8
	// to uint64. Strings and bools are categories.
	Values any
	// Nulls is nil, or is true for each row that has no value. NaN is a null too.
	Nulls []bool
	// Categorical makes a feature of numbers hold categories.
	Categorical bool
}

// Column returns the column with this name, or nil.
func (t Table) Column(name string) *Column {
	for j := range t {
		if t[j].Name == name {
			return &t[j]
		}
	}
	return nil
}
