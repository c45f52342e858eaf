# Cases that `crdmatrix hunt` found.
# The prefix length of an IPv4-mapped CIDR is compared as written.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: mapped}
spec: {ingress: [{from: [{ipBlock: {cidr: "::ffff:192.0.2.0/120", except: ["192.0.2.0/25"]}}]}]}
---
# Go's zero time is serialized as null.
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: zero-time}
spec: {renewTime: "0001-01-01T00:00:00.000000Z"}
---
{apiVersion: v1, kind: Event, metadata: {name: zero-time}, firstTimestamp: "0001-01-01T00:00:00Z"}
---
# Until it is stored, it counts as set.
apiVersion: events.k8s.io/v1
kind: Event
metadata: {name: zero-event-time}
eventTime: "0001-01-01T00:00:00.000000Z"
deprecatedLastTimestamp: "0001-01-01T00:00:00Z"
---
# An ExternalName Service does not allocate its node port.
apiVersion: v1
kind: Service
metadata: {name: external}
spec: {type: ExternalName, externalName: a.example.test, ports: [{port: 80, nodePort: 30001}]}
---
apiVersion: v1
kind: Service
metadata: {name: node-port}
spec: {type: NodePort, ports: [{port: 80, nodePort: 30001}]}
---
# Dropping image volumes turns an empty list into nil, which the diff shows.
{apiVersion: v1, kind: Pod, metadata: {name: empty-volumes}, spec: {containers: [{name: a, image: a}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: empty-volumes}, spec: {containers: [{name: b, image: a}], volumes: []}}
---
# The diff abbreviates a struct after its fourth field, even if the other fields are zero.
apiVersion: v1
kind: Pod
metadata: {name: abbreviated}
spec:
  containers: [{name: a, image: a}]
  volumes: [{name: a, iscsi: {targetPortal: "a.test:1", iqn: "iqn.2001-04.test.example:a", lun: 1}}]
---
apiVersion: v1
kind: Pod
metadata: {name: abbreviated}
spec:
  containers: [{name: a, image: a}]
  volumes: [{name: a, iscsi: {targetPortal: "a.test:1", iqn: "iqn.2001-04.test.example:a", lun: 1}}, {name: d}]
---
# An unchanged capacity is not validated again.
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: unchanged}
spec:
  driver: a.example.test
  pool: {name: a, resourceSliceCount: 1}
  allNodes: true
  devices: [{name: a, allowMultipleAllocations: true, capacity: {b: {value: "1", requestPolicy: {}}}}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: unchanged}
spec:
  driver: a.example.test
  pool: {name: a, resourceSliceCount: 1}
  allNodes: true
  devices: [{name: a, capacity: {b: {value: "1", requestPolicy: {}}}}]
---
# A null that the server serializes keeps a struct whose other fields an apply removes.
{apiVersion: v1, kind: Event, metadata: {name: series}, series: {count: 2}}
---
{apiVersion: v1, kind: Event, metadata: {name: series}, series: {}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: source}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, dataSourceRef: {kind: PersistentVolumeClaim, name: a}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: source}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, dataSourceRef: {}}
---
# The gated `user` is dropped only from the first source of a projection.
apiVersion: v1
kind: Pod
metadata: {name: file-owner}
spec:
  containers: [{name: a, image: a}]
  volumes: [{name: a, projected: {sources: [{secret: {name: a}, serviceAccountToken: {path: a, user: -1}}]}}]
---
# A projected token needs no `serviceAccountName`, as on a cluster with the ServiceAccount plugin.
apiVersion: v1
kind: Pod
metadata: {name: default-account}
spec: {containers: [{name: a, image: a}], volumes: [{name: a, projected: {sources: [{serviceAccountToken: {path: a}}]}}]}
---
# The rollback annotation is stored as a number.
apiVersion: apps/v1
kind: Deployment
metadata: {name: rollback, annotations: {deprecated.deployment.rollback.to: "+01"}}
spec: {selector: {matchLabels: {a: a}}, template: {metadata: {labels: {a: a}}, spec: {containers: [{name: a, image: a}]}}}
---
# A printed quantity shows how it was written.
apiVersion: v1
kind: PersistentVolume
metadata: {name: quantity-text}
spec: {accessModes: [ReadWriteOnce], hostPath: {path: /a}, capacity: {cpu: "0.5"}}
---
# A range is checked in integers, and a long key is truncated in a path.
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: ranges}
spec:
  driver: a.example.test
  pool: {name: a, resourceSliceCount: 1}
  allNodes: true
  devices:
  - name: a
    allowMultipleAllocations: true
    attributes: {aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab: {}}
    capacity:
      a: {value: "4", requestPolicy: {default: 1500m, validRange: {min: "1", step: "1"}}}
      b: {value: "4", requestPolicy: {default: "-2", validRange: {min: "-1", step: "1"}}}
      c: {value: "4", requestPolicy: {default: "1", validValues: [100m, "1"]}}
---
# The time of a taint is generated.
{apiVersion: resource.k8s.io/v1, kind: DeviceTaintRule, metadata: {name: a}, spec: {taint: {key: a, effect: NoSchedule, timeAdded: "2020-01-01T00:00:00Z"}}}
---
{apiVersion: resource.k8s.io/v1, kind: DeviceTaintRule, metadata: {name: a}, spec: {taint: {key: a, effect: NoExecute, timeAdded: "2020-01-01T00:00:00Z"}}}
---
# A duplicate is printed in full on 1.37, and only the last request of a name has subrequests.
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: duplicates}
spec:
  devices:
    requests:
    - {name: a, firstAvailable: [{name: b, deviceClassName: a}, {name: b, deviceClassName: a}]}
    - {name: a, exactly: {deviceClassName: a}}
    constraints: [{requests: [a/b], matchAttribute: example.test/a}]
---
# A selector may have the type of an attribute, but not `dyn`.
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: result-types}
spec:
  selectors:
  - cel: {expression: "device.attributes['a'].b"}
  - cel: {expression: "device.attributes['a'].b.c"}
  - cel: {expression: "dyn(true)"}
  - cel: {expression: "device.attributes['a'] + 1"}
---
{apiVersion: storagemigration.k8s.io/v1, kind: StorageVersionMigration, metadata: {name: a}, spec: {resource: {group: example.test, resource: a}}}
---
{apiVersion: storagemigration.k8s.io/v1, kind: StorageVersionMigration, metadata: {name: a}, spec: {resource: {group: A, resource: ""}}}
---
# An update releases the node port that it no longer uses.
{apiVersion: v1, kind: Service, metadata: {name: first}, spec: {type: NodePort, ports: [{port: 80, nodePort: 30100}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: first}, spec: {type: NodePort, ports: [{port: 80, nodePort: 30101}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: second}, spec: {type: NodePort, ports: [{port: 80, nodePort: 30100}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: third}, spec: {type: NodePort, ports: [{port: 80, nodePort: 30101}]}}
---
# Limits that get no default are stored as zero.
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: on-delete}
spec:
  selector: {matchLabels: {a: a}}
  template: {metadata: {labels: {a: a}}, spec: {containers: [{name: a, image: a}]}}
  updateStrategy: {type: OnDelete, rollingUpdate: {}}
---
# A field that is serialized as null counts as dropped.
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: replaced-source}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
  dataSource: {kind: PersistentVolumeClaim, name: a}
  dataSourceRef: {apiGroup: example.test, namespace: a}
---
# An update to `None` that adds a family is allocated a second address.
{apiVersion: v1, kind: Service, metadata: {name: upgraded}, spec: {ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: upgraded}, spec: {clusterIP: None, ipFamilyPolicy: RequireDualStack, ports: [{port: 80}]}}
---
# From 1.33, a stored `None` is tolerated as a second address.
{apiVersion: v1, kind: Service, metadata: {name: headless}, spec: {clusterIP: None}}
---
{apiVersion: v1, kind: Service, metadata: {name: headless}, spec: {clusterIPs: [10.0.0.20, None]}}
---
# An update from an absent time to the zero time is not a change.
apiVersion: events.k8s.io/v1
kind: Event
metadata: {name: added-zero-time}
eventTime: "2020-01-01T00:00:00.000000Z"
action: a
reason: a
reportingController: a
reportingInstance: a
type: Normal
---
apiVersion: events.k8s.io/v1
kind: Event
metadata: {name: added-zero-time}
eventTime: "2020-01-01T00:00:00.000000Z"
action: a
reason: a
reportingController: a
reportingInstance: a
type: Normal
deprecatedFirstTimestamp: "0001-01-01T00:00:00Z"
deprecatedLastTimestamp: "0001-01-01T00:00:00Z"
---
# An update to an empty key is invalid, but is not reported as a change of the node affinity.
apiVersion: v1
kind: PersistentVolume
metadata: {name: empty-affinity-key}
spec:
  accessModes: [ReadWriteMany]
  capacity: {storage: "1"}
  local: {path: "/a"}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In, values: [a]}]}]}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: empty-affinity-key}
spec:
  accessModes: [ReadWriteMany]
  capacity: {storage: "1"}
  local: {path: "/a"}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{operator: In, values: [a]}]}]}}
