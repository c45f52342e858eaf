# spec.versions: FieldValueInvalid: marked as storage version
# Found by `crdmatrix hunt`: seed 2, case 7 (definitions).
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things1.hunt.test}
spec: {group: hunt.test, names: {kind: Thing1, plural: things1}, scope: Namespaced, versions: []}
