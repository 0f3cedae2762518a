// A deep copy by hand: each side keeps a pointer to its own copy of the values.
typedef struct {
  int count, *values;
} List;

int main(void) {
  int values[4] = {1, 2, 3, 4};
  List list = {4, values};
#pragma omp target enter data map(to : list, values)
#pragma omp target
  list.values = values;
  int first = list.values[0];
#pragma omp target exit data map(delete : list, values)
  return list.values[1] != first + 1;
}
