# Events of both API groups, with updates.
apiVersion: v1
kind: Event
metadata: {name: legacy}
involvedObject: {namespace: other}
---
apiVersion: v1
kind: Event
metadata: {name: timed, namespace: kube-public}
eventTime: '2026-01-01T00:00:00.000000Z'
reason: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
---
apiVersion: events.k8s.io/v1
kind: Event
metadata: {name: strict}
type: Other
series: {count: 1}
deprecatedCount: 1
deprecatedSource: {host: a}
deprecatedFirstTimestamp: '2026-01-01T00:00:00Z'
---
apiVersion: events.k8s.io/v1
kind: Event
metadata: {name: a}
eventTime: '2026-01-01T00:00:00.000000Z'
type: Normal
reportingController: a
reportingInstance: a
action: a
reason: a
---
apiVersion: events.k8s.io/v1
kind: Event
metadata: {name: a}
eventTime: '2026-01-01T00:00:00.000000Z'
type: Warning
reportingController: b
reportingInstance: b
action: b
reason: b
note: b
regarding: {name: b}
related: {name: b}
