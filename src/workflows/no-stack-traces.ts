// The SDK captures and source-maps a stack trace for every promise that a workflow makes. That is most of a workflow
// task's CPU time, and a backlog of 2,000 signals then overruns the SDK's five-second limit, which aborts the process.
// The UI's call stack tab is empty as a result; the `progress` query says where a workflow is.
Error.stackTraceLimit = 0;
