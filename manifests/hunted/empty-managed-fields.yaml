# rejected: 400 metadata.managedFields must be nil
# Found by `crdmatrix hunt`: seed 2, case 22 (definitions).
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {managedFields: [], name: things1.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing1, plural: things1}
  scope: Namespaced
  versions: [{name: v1, schema: {openAPIV3Schema: {type: object}}, served: true, storage: true}]
