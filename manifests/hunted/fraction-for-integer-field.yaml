# rejected: 500 failed to convert new object (/things0.hunt.test; api … ion: unable to convert unstructured object to apiextensions.k8s.io/v1, Kind=CustomResourceDefinition: cannot convert float64 to int64
# Found by `crdmatrix hunt`: seed 5, case 41 (definitions).
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {deletionGracePeriodSeconds: 1.5, name: things0.hunt.test}
