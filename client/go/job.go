package isoclass

import "isoclass/internal/pb"

// A Job says what to do with a table. Only Label is required.
type Job struct {
	// Label names the column of classes.
	Label string
	// Group names a column whose values are each resampled on their own.
	Group string
	// Steps is the pipeline, such as "smote(k_neighbors=3),enn". The default is "smote".
	Steps string
	// The same table, steps and Seed give the same result.
	Seed  uint64
	Scale Scale
	// Strict makes every warning an error.
	Strict bool
}

// Scale is how columns are weighted in distances. The output is never scaled.
type Scale int32

const (
	// ScaleStandard weights by 1 / variance, so that units do not matter.
	ScaleStandard = Scale(pb.Scale_SCALE_UNSPECIFIED)
	// ScaleNone weights every column by 1, as imbalanced-learn does.
	ScaleNone = Scale(pb.Scale_SCALE_NONE)
)

func (j Job) message() *pb.Job {
	message := &pb.Job{Seed: j.Seed, Scale: pb.Scale(j.Scale), Strict: j.Strict}
	if j.Steps != "" {
		message.StepsText = &j.Steps
	}
	return message
}

func (j Job) role(column string) pb.Role {
	switch {
	case column == j.Label:
		return pb.Role_ROLE_LABEL
	case column == j.Group && j.Group != "":
		return pb.Role_ROLE_GROUP
	}
	return pb.Role_ROLE_FEATURE
}
