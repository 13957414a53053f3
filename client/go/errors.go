package isoclass

import (
	"context"
	"fmt"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// An Error says why a call failed. Every error that this package returns is an *Error.
type Error struct {
	Code codes.Code
	// Reason is a stable word such as "STRICT_WARNING". It is empty if the transport failed.
	Reason string
	// Field is the part of the request at fault, if one is.
	Field   string
	Message string

	// The least wait that a busy server asked for.
	retryDelay *time.Duration
}

func (e *Error) Error() string { return fmt.Sprintf("isoclass: %s: %s", e.Code, e.Message) }

// GRPCStatus lets [status.Code] read the error.
func (e *Error) GRPCStatus() *status.Status { return status.New(e.Code, e.Message) }

// Is matches [context.Canceled] and [context.DeadlineExceeded] by their codes.
func (e *Error) Is(target error) bool {
	return target == context.Canceled && e.Code == codes.Canceled ||
		target == context.DeadlineExceeded && e.Code == codes.DeadlineExceeded
}

func invalid(field, format string, arguments ...any) *Error {
	message := fmt.Sprintf(format, arguments...)
	return &Error{Code: codes.InvalidArgument, Reason: "INVALID_ARGUMENT", Field: field, Message: message}
}

func malformed(problem string) *Error {
	return &Error{Code: codes.Internal, Reason: "MALFORMED_REPLY", Message: "the server's reply is malformed: " + problem}
}

func asError(err error) *Error {
	if own, ok := err.(*Error); ok {
		return own
	}
	cause := status.Convert(err)
	converted := &Error{Code: cause.Code(), Message: cause.Message()}
	for _, detail := range cause.Details() {
		switch detail := detail.(type) {
		case *errdetails.ErrorInfo:
			converted.Reason = detail.Reason
		case *errdetails.BadRequest:
			if len(detail.FieldViolations) > 0 {
				converted.Field = detail.FieldViolations[0].Field
			}
		case *errdetails.RetryInfo:
			delay := detail.RetryDelay.AsDuration()
			converted.retryDelay = &delay
		}
	}
	return converted
}
