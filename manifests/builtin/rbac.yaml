# Roles and bindings, with updates.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: 'a:b'}
rules: [{verbs: [get], apiGroups: [''], resources: [pods]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: 'a:b'}
rules: [{}, {verbs: [get], nonResourceURLs: [/a], resources: [pods]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: no-selectors, finalizers: [a]}
aggregationRule: {}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: selector}
aggregationRule: {clusterRoleSelectors: [{matchExpressions: [{key: a, operator: In}]}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: invalid}
roleRef: {apiGroup: a, kind: Other}
subjects: [{kind: Other}, {kind: ServiceAccount, name: A, apiGroup: a}, {kind: User, name: a, apiGroup: a}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: a}
roleRef: {kind: ClusterRole, name: a}
subjects: [{kind: Group, name: a}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: a}
roleRef: {kind: Role, name: a/b}
subjects: [{kind: ServiceAccount, name: a}]
