package isoclass

import "isoclass/internal/pb"

// A Result is a whole resampled table. It shares no memory with the input.
type Result struct {
	// Table has the input's columns: the rows that stay, in input order, then the added rows.
	Table   Table
	Lineage Lineage
	Report  *Report
}

// Lineage says where each row of a result came from. Input rows are numbered from 0.
type Lineage struct {
	// Synthetic is true for every added row, copies included.
	Synthetic []bool
	// Parent is the input row that each row is or came from.
	Parent []int32
	// Partner is the input row that each row moved towards, or NoPartner.
	Partner []int32
}

// NoPartner is the partner of a row that moved towards no other.
const NoPartner = -1

type (
	// A Report has a job's class counts, priors, warnings and timings.
	Report = pb.Report
	// A StepReport says what one step did.
	StepReport = pb.StepReport
	// A Warning is an adjustment that a job made.
	Warning = pb.Warning
	// A Method describes one method that steps can name.
	Method = pb.Method
	// A Parameter describes one parameter of a method.
	Parameter = pb.Parameter
)
